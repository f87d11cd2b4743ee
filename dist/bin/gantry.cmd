@echo off
rem Runs the command line on Windows, with the Java 25 of JAVA_HOME or of the PATH.
setlocal
set "GANTRY_JAVA=java"
if defined JAVA_HOME set "GANTRY_JAVA=%JAVA_HOME%\bin\java"
"%GANTRY_JAVA%" --enable-native-access=ALL-UNNAMED -XX:+UseSerialGC -XX:TieredStopAtLevel=1 "-Dgantry.plugins.dir=%~dp0..\plugins" -cp "%~dp0..\lib\*" dev.gantry.cli.Main %*
exit /b %ERRORLEVEL%
