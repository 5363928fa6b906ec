def seeds() -> list[bytes]:
    return [b"J", b"[[La/B$C;", b"()V", b"(I[JLa/B;)[La/C;",
            b"L\xc0\x80\xed\xa0\xbd\xed\xb8\x80\xc3\xa9;"]
