# Builds the downloadable game on each system, and plays the headless demo with it.
# This workflow has been linted, but it has never run.
name: package

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: windows
            runner: windows-latest
            program: flipper.exe
          - name: macos
            runner: macos-15
            program: Flipper.app/Contents/MacOS/flipper
          # The game runs on no Linux older than the one that built it.
          - name: linux
            runner: ubuntu-22.04
            program: flipper
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the system's libraries
        if: matrix.name == 'linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes libegl1 libgles2 libgl1 libglib2.0-0 libportaudio2
      - name: Build
        run: python scripts/package.py --out dist/Flipper | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Check the camera and microphone declarations
        if: matrix.name == 'macos'
        run: |
          for key in NSCameraUsageDescription NSMicrophoneUsageDescription; do
            plutil -extract "$key" raw dist/Flipper/Flipper.app/Contents/Info.plist
          done
      - name: Play the headless demo, with sight
        env:
          PROGRAM: dist/Flipper/${{ matrix.program }}
        run: |
          "$PROGRAM" demo --headless --json 2>&1 | tee demo.txt
          grep '"champions"' demo.txt
          if grep 'by ear' demo.txt; then exit 1; fi
      # An artifact keeps neither links nor the right to run a file, and an archive does.
      - name: Pack
        env:
          NAME: ${{ matrix.name }}
        run: |
          cd dist
          case "$NAME" in
            windows) 7z a Flipper-windows.zip Flipper ;;
            macos) ditto -c -k --keepParent Flipper Flipper-macos.zip ;;
            linux) tar -czf Flipper-linux.tar.gz Flipper ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: Flipper-${{ matrix.name }}
          path: dist/Flipper-*
          if-no-files-found: error
