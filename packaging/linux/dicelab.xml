<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-dicelab">
    <comment>Dice Lab file</comment>
    <sub-class-of type="application/json"/>
    <icon name="dicelab"/>
    <glob pattern="*.dicelab"/>
  </mime-type>
</mime-info>
