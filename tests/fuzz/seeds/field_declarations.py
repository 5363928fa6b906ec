def seeds() -> list[bytes]:
    return [
        b"private static final int a = 1, b[] = {1, 2};",
        b'@Contended(value = "g") volatile long x\n@a.B(c = {1}) Map<String, int[]> m',
        b"a.B<? extends C & D>.E @F [] e = new G<H, I>() {}; // c\n/* d */ char c = ';'",
        b'String s = """\n x;\n""";\nboolean b = 1 < 2, c = x instanceof Y\nbyte \xc3\xa9',
    ]
