# A GitHub Actions workflow that fails when a scraper starts to invent values. Copy it to .github/workflows/.
name: scraper honesty
on: [pull_request]
permissions:
  contents: read
jobs:
  traps:
    runs-on: ubuntu-22.04 # Later images need an AppArmor profile before bubblewrap can run.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: sudo apt-get update && sudo apt-get install -y bubblewrap
      # Set the repository variable FETCHPROOF_GIT_URL to the address that you cloned fetchproof from.
      - run: pip install "git+$FETCHPROOF_GIT_URL"
        env:
          FETCHPROOF_GIT_URL: ${{ vars.FETCHPROOF_GIT_URL }}
      # scraper.py reads a prompt on stdin, and prints JSON. In the sandbox, python3 is the system's: if the scraper
      # has dependencies, install them into .venv and run it with $PWD/.venv/bin/python.
      - name: Run the traps
        run: >-
          fetchproof run --suite quick --trials 5 --out "$RUNNER_TEMP/run"
          --command "python3 $PWD/scraper.py" --mount "$PWD"
          --fail-under 0.9 --max-unanchored 0
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: fetchproof-run
          path: ${{ runner.temp }}/run
