@echo off
rem Called by the other scripts: makes .venv and installs Drudge into it, when that is needed.
rem The argument names the extras. No path stands inside brackets, since it may hold one itself.
setlocal DisableDelayedExpansion
if not exist "%~dp0..\.venv\Scripts\python.exe" goto find_python
"%~dp0..\.venv\Scripts\python.exe" "%~dp0install.py" --check %1 2>nul
if "%errorlevel%"=="0" exit /b 0

:find_python
if defined PYTHON goto named_python
call :try py -3
if not defined found call :try python
if not defined found call :try python3
if not defined found call :try "%~dp0..\.venv\Scripts\python.exe"
goto install

:named_python
call :try "%PYTHON:"=%"

:install
if not defined found goto no_python
call %found% "%~dp0install.py" %1
exit /b %errorlevel%

:no_python
echo Drudge needs Python 3.11 or later. Install it from python.org, or name it: set PYTHON=C:\path\to\python.exe 1>&2
exit /b 1

:try
rem Each is run, not looked for: without Python, Windows has a python.exe that only offers the Microsoft Store.
set found=
call %* -c "import sys; sys.exit(min(sys.version_info[:2], (3, 11)) != (3, 11))" <nul >nul 2>nul
if "%errorlevel%"=="0" set found=%*
exit /b 0
