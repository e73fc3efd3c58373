from leeward_cli.main import main

main()
