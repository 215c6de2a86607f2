from dartlab.cli.main import main

main()
