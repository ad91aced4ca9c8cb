site_name: Ludarium
site_description: Three board games of dice and secrets, as a reinforcement-learning benchmark
use_directory_urls: false
exclude_docs: |
  *.py
  __pycache__/
  games/sources/
not_in_nav: source/*
watch: [README.md, checkpoints/README.md]
hooks: [docs/hooks.py]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # the default fonts come from another host
  features: [navigation.sections, navigation.footer, content.code.copy, search.highlight]
  palette: {primary: blue grey}
extra: {generator: false}
extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [envs, training]
          options:
            filters: ["!^_"]
            heading_level: 1
            show_root_heading: true
            show_if_no_docstring: true
            show_source: false
            show_signature_annotations: true
            separate_signature: true
            merge_init_into_class: true
            docstring_options: {warn_missing_types: false}

# docs/hooks.py makes index.md, checkpoints.md and the pages under reference/.
nav:
  - Ludarium: index.md
  - First steps:
      - start/own-code.md
      - start/train.md
      - start/report.md
      - start/new-game.md
      - glossary.md
  - The games:
      - Overview: games/README.md
      - Alea: games/alea.md
      - Cetatea: games/cetatea.md
      - Aleph: games/aleph.md
      - components.md
  - Environments:
      - api.md
      - primitives.md
      - libraries.md
      - watching.md
      - speed.md
  - Agents and results:
      - training.md
      - methods.md
      - evaluation.md
      - exact.md
      - language-models.md
      - benchmark.md
      - generalisation.md
      - checkpoints.md
      - search.md
  - Extending:
      - own-method.md
      - adding-a-game.md
      - architecture.md
  - Reference:
      - Overview: reference.md
      - ludarium: reference/ludarium.md
      - ludarium.authoring: reference/ludarium.authoring.md
      - ludarium.conformance: reference/ludarium.conformance.md
      - ludarium.openspiel: reference/ludarium.openspiel.md
      - ludarium.render: reference/ludarium.render.md
      - ludarium.render.palette: reference/ludarium.render.palette.md
      - ludarium.render.pieces: reference/ludarium.render.pieces.md
      - ludarium_training: reference/ludarium_training.md
      - ludarium_training.arena: reference/ludarium_training.arena.md
      - ludarium_training.cluster: reference/ludarium_training.cluster.md
      - ludarium_training.sb3: reference/ludarium_training.sb3.md
