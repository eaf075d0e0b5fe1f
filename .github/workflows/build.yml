name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: python:3.15-bookworm # a bundle needs the glibc that it was built on, or a newer one
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: bash .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: dicelab-linux
          path: dist/
          if-no-files-found: error

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      QT_QPA_FONTDIR: ${{ startsWith(matrix.os, 'windows') && 'C:\Windows\Fonts' || '' }} # for offscreen tests
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - if: runner.os == 'Windows'
        run: choco install nsis --no-progress
      - run: python packaging/bootstrap.py test
      - name: Build and smoke-test
        if: ${{ !cancelled() }}
        run: python packaging/bootstrap.py build
      - name: Install, smoke-test and uninstall
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $installed = "$env:LOCALAPPDATA\Programs\Dice Lab"
          Start-Process (Get-Item dist\*-setup.exe).FullName /S -Wait
          build\venv\Scripts\python packaging\smoke_test.py $installed
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process "$installed\Uninstall.exe" /S -Wait
          if (Test-Path "$installed\lib") { throw "The uninstaller left the program behind." }
      - name: Smoke-test the app in the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint build/image
          codesign --verify --deep "build/image/Dice Lab.app"
          build/venv/bin/python packaging/smoke_test.py "build/image/Dice Lab.app/Contents/MacOS"
      - uses: actions/upload-artifact@v7
        with:
          name: dicelab-${{ matrix.os }}
          path: dist/
          if-no-files-found: error
