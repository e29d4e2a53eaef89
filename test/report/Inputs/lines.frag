#version 450
#extension GL_GOOGLE_cpp_style_line_directive : require
layout(location = 0) in float given;
layout(location = 0) out float result;
#line 1
float triple(float x) {
  return x * 3;
}
#line 1
float fifth(float x) {
  return x / 5;
}
#line 3
/*
#line 90
*/
void main() {
  float v = triple(fifth(given));
  v = v - 7;
#line 500 "other.glsl"
  result = v + 9;
}
