@"%LOCALAPPDATA%\Programs\Dice Lab\dicelab.exe" %*
