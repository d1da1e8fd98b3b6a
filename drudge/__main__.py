from drudge import _imports

with _imports.own_packages():  # `python -m` puts the user's folder first on the import path
    from drudge.cli import main

    main()
