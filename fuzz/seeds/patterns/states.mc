[M2]
#R Own
#| @RULE Own
#| @TABLE
#| n_states:7
#| neighborhood:oneDimensional
#| symmetries:none
1 0 6 1 2
2 1 0 0 1
3 2 0 2 2
