#include <stdint.h>

// jvm-layout: mirror demo.Sample
struct Sample {
  char header[12];
  float count;
};
