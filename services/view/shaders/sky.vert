attribute vec2 a_corner;

uniform mat3 u_rays;  // the camera's right, forward and up, scaled to the screen's edges

varying vec3 v_ray;

void main() {
    v_ray = u_rays * vec3(a_corner.x, 1.0, a_corner.y);
    gl_Position = vec4(a_corner, 1.0, 1.0);
}
