def prove_library(*a):
    pass
