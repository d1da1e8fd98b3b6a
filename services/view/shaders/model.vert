// Scenery, buildings and cells; with POSED, the parts of moving objects.

attribute vec4 a_position;  // w: the part's number
attribute vec4 a_normal;    // w: how it turns toward the camera
attribute vec2 a_uv;
attribute vec3 a_material;  // three bytes each: tile; blue, green, red, or a palette's row; opacity, luminosity, flags

uniform vec3 u_offset;
uniform float u_indoors;
uniform mat3 u_camera_axes;  // right, forward, up
uniform sampler2D u_parts;   // two texels a part: rotation; position and state
uniform vec2 u_parts_size;

varying vec3 v_position;
varying vec3 v_normal;
varying vec2 v_uv;
varying vec4 v_tile;
varying vec4 v_tint;
varying vec4 v_light;  // w: how much the lamps add
varying vec4 v_flags;  // repeats, clipped, additive; and the row of its palette, or -1

const vec3 INDOOR_AMBIENT = vec3(0.44, 0.42, 0.42);

vec3 turned(vec4 wxyz, vec3 v) {
    return v + 2.0 * cross(wxyz.yzw, cross(wxyz.yzw, v) + wxyz.x * v);
}

void main() {
    vec3 position = a_position.xyz + u_offset;
    vec3 normal = a_normal.xyz;
    float indoors = u_indoors;
    float selected = 0.0;
#ifdef POSED
    float row = floor(a_position.w * 2.0 / u_parts_size.x);
    vec2 texel = vec2(a_position.w * 2.0 - row * u_parts_size.x, row) + 0.5;
    vec4 rotation = texture2D(u_parts, texel / u_parts_size);
    vec4 place = texture2D(u_parts, (texel + vec2(1.0, 0.0)) / u_parts_size);
    position = place.xyz + turned(rotation, a_position.xyz);
    normal = turned(rotation, normal);
    indoors = mod(place.w, 2.0);
    selected = floor(place.w / 2.0);
#endif
    if (a_normal.w > 1.5) {
        vec3 right = u_camera_axes[0];
        mat3 upright = mat3(right, vec3(-right.y, right.x, 0.0), vec3(0.0, 0.0, 1.0));
        position += a_normal.w < 2.5 ? u_camera_axes * a_normal.xyz : upright * a_normal.xyz;
        normal = vec3(0.0, 0.0, 1.0);
    }
    normal /= max(length(normal), 1e-9);

    vec3 finish = unpack_bytes(a_material.z);
    bool dyed = finish.z > 7.5;
    float luminosity = finish.y / 255.0;
    vec3 room_light = INDOOR_AMBIENT * (1.0 + dot(normal, vec3(0.10, 0.05, 0.18)));
    vec3 light = mix(skylight(normal) + sunlight(normal), room_light, indoors) + luminosity;
    v_position = position;
    v_normal = normal;
    v_uv = a_uv;
    v_tile = unpack_tile(a_material.x);
    v_tint = vec4(dyed ? vec3(255.0) : unpack_bytes(a_material.y).zyx, finish.x) / 255.0;
    v_light = vec4(min(light, 1.15 - 0.15 * luminosity) + 0.35 * selected, indoors);
    v_flags = vec4(mod(floor(finish.z / vec3(1.0, 2.0, 4.0)), 2.0), dyed ? a_material.y : -1.0);
    gl_Position = u_projection * vec4(position, 1.0);
}
