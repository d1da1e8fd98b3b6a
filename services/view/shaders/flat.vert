attribute vec3 a_position;  // pixels from the top left, and depth
attribute vec2 a_uv;
attribute vec4 a_colour;

uniform vec2 u_screen;

varying vec2 v_uv;
varying vec4 v_colour;

void main() {
    v_uv = a_uv;
    v_colour = a_colour;
    gl_Position = vec4(vec2(2.0, -2.0) * a_position.xy / u_screen + vec2(-1.0, 1.0), a_position.z, 1.0);
}
