from drudge.cli import main

main()
