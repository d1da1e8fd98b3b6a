// The head of every vertex shader. Positions are relative to the eye: world coordinates are too large for floats.

uniform mat4 u_projection;
uniform vec3 u_to_sun;
uniform vec3 u_sunlight;
uniform vec3 u_ambient;

vec3 unpack_bytes(float number) {
    return mod(floor(number / vec3(1.0, 256.0, 65536.0)), 256.0);
}

// A tile's corner and size, in texels. 32 and 16 are the tiles' grid and gutter.
// A third byte of 255 means one texel of the colour chart, which is the first tile.
vec4 unpack_tile(float place) {
    vec3 bytes = unpack_bytes(place);
    if (bytes.z > 254.5) {
        return vec4(bytes.xy + 16.5, 0.0, 0.0);
    }
    return vec4(bytes.xy * 32.0 + 16.0, exp2(vec2(mod(bytes.z, 16.0), floor(bytes.z / 16.0))));
}

vec3 sunlight(vec3 normal) {
    return u_sunlight * 0.6 * max(dot(normal, u_to_sun), 0.0);
}

// With a share of the sunlight, which the sky and the ground scatter into the shade.
vec3 skylight(vec3 normal) {
    return u_ambient + u_sunlight * (0.16 + 0.1 * dot(normal, u_to_sun));
}

