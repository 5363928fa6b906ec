// jvm-layout: offset demo.Sample.count
#define COUNT_OFFSET 16
