uniform sampler2D u_font;
uniform sampler2D u_icons;

varying vec3 v_texel;
varying vec4 v_colour;
varying vec4 v_margins;

void main() {
    vec4 colour = v_colour * mix(texture2D(u_font, v_texel.xy), texture2D(u_icons, v_texel.xy), v_texel.z);
    gl_FragColor = vec4(colour.rgb, 1.0) * colour.a * float(all(greaterThanEqual(v_margins, vec4(0.0))));
}
