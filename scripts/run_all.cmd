@echo off
rem Installs on first use, then runs `drudge play` with these options.
setlocal DisableDelayedExpansion
call "%~dp0venv.cmd"
if "%errorlevel%"=="0" "%~dp0..\.venv\Scripts\python.exe" -P -m drudge play %*
set status=%errorlevel%
rem A double-click gives no options, and its window would close before the fault was read.
if not "%status%"=="0" if "%~1"=="" pause
exit /b %status%
