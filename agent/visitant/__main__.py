from visitant.cli.app import main

main()
