// RUN: %conform
// Arguments are copied in and out, and aggregates are passed and returned whole.
// CASE: "buffers": [{"binding": 0, "i32": [2, 0, 0, 0, 0, 0], "expect": [{"i32": [2, 4, 34, 2, 3, 32]}]}]
#version 450
layout(binding = 0) buffer Data { int v[6]; };
struct Pair { int a[2]; ivec2 b; };
int calls = 0;

Pair twice(Pair p, inout int sum, out int last) {
  ++calls;
  for (int i = 0; i < 2; ++i) {
    p.a[i] *= 2;
    sum += p.b[i];
  }
  last = p.a[1];
  return p;
}

void main() {
  const int table[3] = {10, 20, 30};
  Pair p = Pair(int[](v[0], 8), ivec2(v[0], 15));
  int sum = 0, last;
  Pair q = twice(twice(p, sum, last), sum, last);
  v = int[](p.a[0], q.a[0] / 2, sum, calls, table[v[0]] / 10, last);
}
