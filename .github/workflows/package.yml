# Builds the downloadable game on each system, tries it out, and for a tag makes a release of the three.
# This workflow has been linted, but it has never run.
name: package

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Only Debian and Ubuntu can gather them, and every package needs them.
  notices:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: sudo apt-get update && python3 scripts/frozen/notices.py notices
      - uses: actions/upload-artifact@v4
        with:
          name: notices
          path: notices
          if-no-files-found: error

  package:
    name: ${{ matrix.name }}
    needs: notices
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: windows
            runner: windows-latest
            program: flipper.exe
          - name: macos-apple-chip
            runner: macos-15
            program: Flipper.app/Contents/MacOS/flipper
          # The game runs on no Linux older than the one that built it.
          - name: linux
            runner: ubuntu-24.04
            program: flipper
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v5
        with:
          name: notices
          path: build/package/notices
      - name: Install the system's libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes libegl1 libgles2 libgl1 libglib2.0-0 libportaudio2 liblapack-dev libblas3
      - name: Build
        run: python scripts/package.py --out dist/Flipper | tee -a "$GITHUB_STEP_SUMMARY"
      # Smart App Control checks every library too, and trusts only an RSA certificate from a public authority.
      - name: Sign for Windows, if there is a certificate
        if: runner.os == 'Windows'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
          TIME_SERVER: ${{ vars.WINDOWS_TIME_SERVER }}
        run: |
          if (-not $env:CERTIFICATE) { exit 0 }
          $pfx = [Convert]::FromBase64String($env:CERTIFICATE)
          $certificate = [Security.Cryptography.X509Certificates.X509Certificate2]::new($pfx, $env:PASSWORD)
          Get-ChildItem dist/Flipper -Recurse -Include *.exe, *.dll, *.pyd |
            Get-AuthenticodeSignature | Where-Object Status -ne Valid | ForEach-Object {
              $signed = Set-AuthenticodeSignature -LiteralPath $_.Path -Certificate $certificate `
                -HashAlgorithm SHA256 -TimestampServer $env:TIME_SERVER
              if ($signed.Status -ne 'Valid') { throw "$($_.Path): $($signed.StatusMessage)" }
            }
      - name: Check the camera and microphone declarations
        if: runner.os == 'macOS'
        run: |
          for key in NSCameraUsageDescription NSMicrophoneUsageDescription; do
            plutil -extract "$key" raw dist/Flipper/Flipper.app/Contents/Info.plist
          done
      - name: Try it out
        env:
          PROGRAM: dist/Flipper/${{ matrix.program }}
        run: python scripts/try_out.py "$PROGRAM"
      # An artifact keeps neither links nor the right to run a file, and an archive does.
      - name: Pack
        env:
          NAME: Flipper-${{ matrix.name }}
        run: |
          cd dist
          case "$RUNNER_OS" in
            Windows) 7z a "$NAME.zip" Flipper ;;
            macOS) ditto -c -k --keepParent Flipper "$NAME.zip" ;;
            Linux) tar -czf "$NAME.tar.gz" Flipper ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: Flipper-${{ matrix.name }}
          path: dist/Flipper-*
          if-no-files-found: error

  # An artifact needs a login, and expires.
  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: Flipper-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release create "$GITHUB_REF_NAME" Flipper-* --verify-tag \
            --notes "Unpack the one for your computer, and read its README.txt. CHANGELOG.md says what is new."
