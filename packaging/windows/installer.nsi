; Installs for one user, with no administrator. Compile with makensis -DVERSION=1.2.3 once the bundle is built.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define NAME "Dice Lab"
!define BUILD_DIRECTORY "..\..\build\bundle"
!define APP "$INSTDIR\${NAME}.exe"
!define SHORTCUT "$SMPROGRAMS\${NAME}.lnk"
!define CLASSES "Software\Classes"
!define LAB_TYPE "DiceLab.Lab"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\DiceLab"
; This directory is on every user's PATH already, so the PATH itself need not be edited.
!define COMMAND_DIRECTORY "$LOCALAPPDATA\Microsoft\WindowsApps"

Name "${NAME}"
BrandingText "${NAME} ${VERSION}"
OutFile "..\..\dist\DiceLab-${VERSION}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\${NAME}" ; dicelab.cmd names it too

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey FileDescription "${NAME} Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!define MUI_ICON "${BUILD_DIRECTORY}\icon.ico"
!define MUI_UNICON "${BUILD_DIRECTORY}\icon.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${BUILD_DIRECTORY}\sidebar.bmp"
!define MUI_WELCOMEPAGE_TEXT "This installs ${NAME} ${VERSION} for your account only, so it needs no administrator.$\n$\nIf you have ${NAME} already, it is replaced, and your labs are kept."
!define MUI_FINISHPAGE_RUN "${APP}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${NAME} will be removed. Your labs and settings are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows cannot delete a running executable, so no other file is changed until this succeeds.
!macro DeleteWhenClosed PROGRAM
  ${Do}
    Delete "${PROGRAM}"
    ${IfNot} ${FileExists} "${PROGRAM}"
      ${ExitDo}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close ${NAME}, then press Retry." /SD IDCANCEL IDCANCEL`
      Abort "${NAME} is still running."
    ${EndIf}
  ${Loop}
!macroend

; Deletes the installed files by name, which preserves a lab that was saved in the same directory.
!macro RemoveProgram
  !insertmacro DeleteWhenClosed "${APP}"
  !insertmacro DeleteWhenClosed "$INSTDIR\dicelab.exe"
  RMDir /r "$INSTDIR\lib"
  RMDir /r "$INSTDIR\share"
  RMDir /r "$INSTDIR\_internal" ; from version 1.0.0
  Delete "$INSTDIR\*.dll"
  Delete "$INSTDIR\NOTICES.txt"
  Delete "$INSTDIR\frozen_application_license.txt"
!macroend

!macro NotifyFileTypesChanged
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "${NAME} needs 64-bit Windows 10 or newer." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "${COMMAND_DIRECTORY}"
  File "dicelab.cmd"
  SetOutPath "$INSTDIR"
  File /r "${BUILD_DIRECTORY}\dicelab\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "${SHORTCUT}" "${APP}"

  WriteRegStr HKCU "${CLASSES}\.dicelab" "" "${LAB_TYPE}"
  WriteRegStr HKCU "${CLASSES}\${LAB_TYPE}" "" "${NAME} file"
  WriteRegStr HKCU "${CLASSES}\${LAB_TYPE}\DefaultIcon" "" "${APP},0"
  WriteRegStr HKCU "${CLASSES}\${LAB_TYPE}\shell\open\command" "" '"${APP}" "%1"'
  !insertmacro NotifyFileTypesChanged

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${APP}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "${COMMAND_DIRECTORY}\dicelab.cmd"
  Delete "${SHORTCUT}"

  DeleteRegKey HKCU "${CLASSES}\.dicelab"
  DeleteRegKey HKCU "${CLASSES}\${LAB_TYPE}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro NotifyFileTypesChanged
SectionEnd
