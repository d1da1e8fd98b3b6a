attribute vec2 a_corner;

uniform mat3 u_rays;  // the camera's right, forward and up, scaled to the screen's edges
uniform float u_noise;

varying vec3 v_ray;
varying vec4 v_noise;

void main() {
    v_ray = u_rays * vec3(a_corner.x, 1.0, a_corner.y);
    v_noise = unpack_tile(u_noise);
    gl_Position = vec4(a_corner, 1.0, 1.0);
}
