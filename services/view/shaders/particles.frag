varying vec2 v_corner;
varying vec4 v_colour;

// A soft spot with a white core. It adds more light than it covers, so it glows, yet shows by day.
void main() {
    float edge = max(1.0 - dot(v_corner, v_corner), 0.0);
    float cover = edge * edge * v_colour.a;
    gl_FragColor = vec4(mix(v_colour.rgb, vec3(1.0), 0.6 * pow(edge, 12.0)) * cover, 0.7 * cover);
}
