from drudge._command import main

main()
