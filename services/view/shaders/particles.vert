attribute vec4 a_centre;  // and the radius
attribute vec2 a_corner;
attribute vec4 a_colour;

uniform vec3 u_right;
uniform vec3 u_up;

varying vec2 v_corner;
varying vec4 v_colour;

void main() {
    v_corner = a_corner;
    v_colour = a_colour;
    gl_Position = u_projection * vec4(a_centre.xyz + (u_right * a_corner.x + u_up * a_corner.y) * a_centre.w, 1.0);
}
