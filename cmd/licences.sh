#!/bin/sh
# Copies the licences and notices of everything that is linked into the executables into the folder that is named.
# It fails on a module that has none, unless cmd/licences/ holds a note that says what is known of its terms.
set -eu
into=$1
notes=$(dirname "$0")/licences

# copy_terms copies the files that state terms from the first folder to the second.
copy_terms() {
  for file in "$1"/*; do
    case ${file##*/} in
    *.go) ;;
    [Ll][Ii][Cc][Ee][Nn][CcSs][Ee]* | COPYING* | COPYRIGHT* | NOTICE* | PATENTS*)
      mkdir -p "$2"
      install -m 644 "$file" "$2"
      ;;
    esac
  done
}

# linked prints a line in that format for each package of another module that the executables hold.
linked() {
  go list -deps -f "{{with .Module}}{{if not .Main}}$1{{end}}{{end}}" ./cmd/batch ./cmd/batch-temporal
}
modules=$(linked '{{.Path}} {{.Dir}}')
packages=$(linked '{{.Path}} {{$.ImportPath}} {{$.Dir}}')

mkdir -p "$into/go"
cp "$(go env GOROOT)/LICENSE" "$into/go"
cp "$notes/README.md" "$into"

echo "$modules" | sort -u | while read -r module folder; do
  copy_terms "$folder" "$into/$module"
  if [ -f "$notes/${module##*/}.txt" ]; then
    mkdir -p "$into/$module"
    cp "$notes/${module##*/}.txt" "$into/$module/NO-LICENCE.txt"
  elif [ ! -d "$into/$module" ]; then
    echo "$module has no licence file. Find its terms, and state them in $notes/${module##*/}.txt." >&2
    exit 1
  fi
done

# A folder inside a module may hold code from elsewhere, under terms of its own.
echo "$packages" | while read -r module package folder; do
  while [ "$package" != "$module" ]; do
    copy_terms "$folder" "$into/$package"
    package=${package%/*}
    folder=${folder%/*}
  done
done
