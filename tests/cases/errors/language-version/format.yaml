layoutc: 2
name: case
novelty: true
