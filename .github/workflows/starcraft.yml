# Started by hand only. We have not run this workflow yet: see docs/matches.md.
name: Matches in StarCraft II

on:
  workflow_dispatch:
    inputs:
      password:
        description: >
          The password of Blizzard's Linux package, from github.com/Blizzard/s2client-proto.
          Typing it accepts Blizzard's AI and Machine Learning License.
        required: true
      difficulty:
        description: The built-in AI's level
        default: veryhard
      games:
        description: Games against each race
        default: "2"

permissions:
  contents: read

jobs:
  matches:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    env:
      DOWNLOADS: https://blzdistsc2-a.akamaihd.net
      PASSWORD: ${{ inputs.password }}
      DIFFICULTY: ${{ inputs.difficulty }}
      GAMES: ${{ inputs.games }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install .
      - name: Make room for the game
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - name: Install StarCraft II 4.10 and a season of maps
        working-directory: ${{ runner.temp }}
        run: |
          curl --fail --silent --show-error --output game.zip "$DOWNLOADS/Linux/SC2.4.10.zip"
          curl --fail --silent --show-error --output maps.zip "$DOWNLOADS/MapPacks/Ladder2019Season3.zip"
          unzip -q -P "$PASSWORD" game.zip -d "$HOME"
          unzip -q -o -P "$PASSWORD" maps.zip -d "$HOME/StarCraftII/Maps"
          rm game.zip maps.zip
      - run: holdfast doctor
      - name: Play
        run: >
          holdfast match --engine sc2 --map AcropolisLE --race terran --race zerg --race protoss
          --build random --difficulty "$DIFFICULTY" --games "$GAMES" --workers 2 --timeout 1800
          --junit games/match/junit.xml
      - name: Summarise
        if: ${{ !cancelled() && hashFiles('games/match/summary.md') != '' }}
        run: |
          cat games/match/summary.md >> "$GITHUB_STEP_SUMMARY"
          holdfast review games/match
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: starcraft-match
          path: games/match
