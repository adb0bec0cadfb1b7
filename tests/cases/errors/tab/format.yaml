layoutc: 1
name: case
root: header
records:
	header: {}
