from fetchproof.cli import main

main()
