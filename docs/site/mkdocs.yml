site_name: pacfn
docs_dir: ..
site_dir: ../../site
exclude_docs: |
  /site/
  *.py
  *.ipynb
use_directory_urls: false  # so that the pages also open as plain files
strict: true
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
hooks: [pages.py]
extra_css: [site.css]
theme:
  name: material
  font: false  # nothing comes from the network
  features: [navigation.sections, content.code.copy]
markdown_extensions:
  - pymdownx.superfences
  - pymdownx.highlight
  - toc: {permalink: true, toc_depth: 2}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [../..]
          options:
            filters: ["!^_"]
            members_order: source
            separate_signature: true
            show_if_no_docstring: true
            show_root_toc_entry: false
            show_signature_annotations: true
            show_source: false
            show_bases: false
            show_attribute_values: false
            docstring_section_style: list
            docstring_options: {warn_missing_types: false, returns_named_value: false, returns_multiple_items: false}
nav:
  - index.md
  - Start here:
      - article.md
      - own-problem.md
      - testing.md
      - glossary.md
      - Tour: tour.md
      - examples/README.md
  - Measuring:
      - laboratory.md
      - tables.md
      - forecast.md
      - bounds.md
  - API:
      - api/pacfn.md
      - api/prelude.md
      - api/pointfree.md
      - api/lab.md
      - api/bounds.md
      - api/testing.md
  - Look up:
      - reference.md
      - performance.md
      - proofs.md
      - CHANGELOG.md
      - architecture.md
