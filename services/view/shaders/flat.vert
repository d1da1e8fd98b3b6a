attribute vec4 a_corner;  // pixels from the top left, and the place in the texture
attribute vec4 a_style;  // red and green as two bytes, blue and opacity likewise, depth, and 1 for an icon
attribute vec4 a_clip;  // the edges outside which nothing is drawn

uniform vec2 u_screen;

varying vec3 v_texel;
varying vec4 v_colour;
varying vec4 v_margins;

void main() {
    v_texel = vec3(a_corner.zw, a_style.w);
    v_colour = vec4(unpack_bytes(a_style.x).xy, unpack_bytes(a_style.y).xy) / 255.0;
    v_margins = vec4(a_corner.xy - a_clip.xy, a_clip.zw - a_corner.xy);
    gl_Position = vec4(vec2(2.0, -2.0) * a_corner.xy / u_screen + vec2(-1.0, 1.0), a_style.z, 1.0);
}
