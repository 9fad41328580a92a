from tickler.cli import main

main(prog_name="tickler")
