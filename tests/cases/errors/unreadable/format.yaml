layoutc: 1
doc: ‚ 
