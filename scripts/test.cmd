@echo off
rem Installs on first use, then runs the tests. Options go to pytest.
setlocal DisableDelayedExpansion
pushd "%~dp0.."
call scripts\venv.cmd test
if "%errorlevel%"=="0" .venv\Scripts\python.exe -m pytest --numprocesses 4 --dist worksteal %*
set status=%errorlevel%
popd
rem A double-click gives no options, and its window would close before the fault was read.
if not "%status%"=="0" if "%~1"=="" pause
exit /b %status%
