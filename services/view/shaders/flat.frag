uniform sampler2D u_sheet;

varying vec2 v_uv;
varying vec4 v_colour;

void main() {
    gl_FragColor = vec4(v_colour.rgb, 1.0) * v_colour.a * texture2D(u_sheet, v_uv).r;
}
