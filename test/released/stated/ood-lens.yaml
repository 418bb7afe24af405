# Each kind of statement that the manual of 41841bd shows. The scores are made up.
version: 1
reading:
  - files: wards.csv
    columns: { subj: model, ward: set, acc: score }
  - files: keys/*.json
    key: 'results/{set}/{metric}'
  - path: 'eval/{model}-on-{set}/*.json'
  - files: printed/*
    line: '[{set}][{step}]Accuracy: {accuracy}'
