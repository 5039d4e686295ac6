site_name: statref
site_description: Classical statistical learning, with every formula checked
exclude_docs: |
  figures/

theme:
  name: material
  font: false
  icon:
    logo: material/check-decagram
  features: [navigation.footer, navigation.top, content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: blue grey
      toggle: { icon: material/weather-night, name: Dark theme }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: blue grey
      toggle: { icon: material/weather-sunny, name: Light theme }

extra_css: [assets/statref.css]
extra_javascript: [assets/statref.js]

validation:
  omitted_files: warn
  unrecognized_links: warn
  links:
    absolute_links: relative_to_docs
    anchors: warn

markdown_extensions:
  - statproof.site
  - admonition
  - attr_list
  - md_in_html
  - tables
  - toc: { permalink: true }
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [reference, derivations]
          options:
            docstring_section_style: list
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            members_order: __all__
