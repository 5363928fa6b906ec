def seeds() -> list[bytes]:
    return [
        b"17.0.9+9 java -Xms1g -Xmx64g -cp 'a b' -jar app.jar -Xmx1g",
        b"1.8.0_472 -XX:-UseCompressedOops -XX:FieldsAllocationStyle=2 -XX:-CompactFields",
        b"25-ea -XX:+UseCompactObjectHeaders \\\n -XX:ObjectAlignmentInBytes=0x10",
        b"21 -XX:MaxRAM=200g -XX:MaxRAMPercentage=12.5 -XX:+UseG1GC -XX:G1HeapRegionSize=8m",
        b"6u22 -d32 -XX:+IgnoreUnrecognizedVMOptions -XX:ContendedPaddingWidth=64 -Xshare:off",
    ]
