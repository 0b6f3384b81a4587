"""The faults that strength_test.py plants. Each is one edit of a port that is otherwise right."""
from typing import NamedTuple


class Fault(NamedTuple):
    name: str
    routine: str
    right: str
    wrong: str
    field: str  # One that the report must name.
    hint: str = ''  # A pattern. Every hint must match it, and if it is empty there must be none.


def edge(place):
    return f"only at exactly {place},.* a comparison's edge"


def limit(field, low, high):
    return f'differs only for {field} from {low} to {high}:.* a wrong limit'


def wrap(field, bits):
    return rf'^{field} is off by (a multiple of )?2\^{bits}:'


def division(field):
    return f'^{field} is off by one on negative values of {field} only'


LAST_PLACE = 'one unit in the last place'
ZERO = 'only in the sign of zero'

SONIC = [
    Fault('gravity_off_by_one', 'object_fall', 'GRAVITY = 0x38', 'GRAVITY = 0x39', 'y_speed'),
    Fault('rise_limit_off_by_one', 'jump_height', '= -0xFC0', '= -0xFBF', 'y_speed'),
    Fault('cut_under_water_off_by_one', 'jump_height', '? -0x200', '? -0x201', 'y_speed'),
    Fault('fall_is_capped', 'object_fall', 'word(sonic.ySpeed + GRAVITY)', 'Math.min(sonic.ySpeed + GRAVITY, 0x1000)',
          'y_speed'),
    Fault('gravity_before_the_move', 'object_fall', 'move(sonic);\n    sonic.ySpeed = word(sonic.ySpeed + GRAVITY);',
          'sonic.ySpeed = word(sonic.ySpeed + GRAVITY);\n    move(sonic);', 'y_sub'),
    Fault('c_does_not_jump', 'jump_height', 'held & 0x70', 'held & 0x50', 'y_speed'),
    Fault('drag_starts_late', 'jump_direction', '>= -0x400', '> -0x400', 'x_speed', edge('y_speed = -1024')),
    Fault('drag_has_another_limit', 'jump_direction', '>= -0x400', '>= -0x3C0', 'x_speed',
          limit('y_speed', -1024, -961)),
    Fault('drag_ends_late', 'jump_direction', 'ySpeed < 0', 'ySpeed <= 0', 'x_speed', edge('y_speed = 0')),
    Fault('half_turn_goes_back', 'frame', 'angle < 128', 'angle <= 128', 'angle', edge('angle = 128')),
    Fault('falls_out_early', 'frame', '> level.bottom', '>= level.bottom', 'exit', edge('y = 32224')),
    Fault('fall_does_not_wrap', 'object_fall', 'word(sonic.ySpeed + GRAVITY)', 'sonic.ySpeed + GRAVITY', 'y_speed',
          wrap('y_speed', 16)),
    Fault('buoyancy_does_not_wrap', 'frame', 'word(sonic.ySpeed - BUOYANCY)', 'sonic.ySpeed - BUOYANCY', 'y_speed',
          wrap('y_speed', 16)),
    Fault('angle_does_not_wrap', 'frame', '256) & 0xFF', '256)', 'angle', wrap('angle', 8)),
    Fault('drag_divides', 'jump_direction', 'sonic.xSpeed >> 5', 'Math.trunc(sonic.xSpeed / 32)', 'x_speed',
          division('x_speed')),
    Fault('pixel_divides', 'speed_to_pos', 'x: sonic.x >> 16', 'x: Math.trunc(sonic.x / 65536)', 'x', division('x')),
    Fault('sides_swapped', 'frame', '? level.left : level.right', '? level.right : level.left', 'x'),
    Fault('a_frame_late', 'frame', 'return engine.update(player, pad, level) ? {state: save(player),',
          'const state = save(player);\n        return engine.update(player, pad, level) ? {state,', 'y_speed',
          'shifted by 1 frame: the port is late'),
    Fault('a_frame_early', 'frame', 'return engine.update(',
          'player.begun = player.begun || engine.update(player, pad, level);\n        return engine.update(', 'y_speed',
          'shifted by 1 frame: the port is early'),
]

MARIO = [
    Fault('terminal_speed_off_by_one', 'apply_gravity', 'fall(m, 4, -75)', 'fall(m, 4, -74)', 'vel_y'),
    Fault('twirl_off_by_one', 'apply_gravity', 'div(1024, m', 'div(1023, m', 'vel_y'),
    Fault('slide_kick_falls_fast', 'apply_gravity', '[0x018008AA, [2, -75]], ', '', 'vel_y'),
    Fault('cut_at_twenty', 'apply_gravity', 'less(20, m.vel_y)', '!less(m.vel_y, 20)', 'vel_y', edge('vel_y = 20')),
    Fault('wings_at_the_peak', 'apply_gravity', '& 8 && less(m.vel_y, 0)', '& 8 && !less(0, m.vel_y)', 'vel_y',
          edge('vel_y = -?0')),
    Fault('updraft_at_its_top', 'apply_vertical_wind', 'height < 2000', 'height <= 2000', 'vel_y', edge('y = 500')),
    Fault('updraft_at_its_bottom', 'apply_vertical_wind', 'height > -3000', 'height >= -3000', 'vel_y',
          edge('y = -4500')),
    Fault('fused_multiply_add', 'update_air_without_turn', 'add(speed, mul(mul(strength, cosine(offset)), 1.5))',
          'add(0, speed + mul(strength, cosine(offset)) * 1.5)', 'forward_vel', LAST_PLACE),
    Fault('gravity_in_doubles', 'apply_gravity', 'f(1.6)', '1.6', 'vel_y', LAST_PLACE),
    Fault('updraft_in_doubles', 'apply_vertical_wind', 'add(height, 200)', 'height + 200', 'vel_y', LAST_PLACE),
    Fault('drag_ends_at_minus_zero', 'update_air_without_turn', 'add(m.forward_vel, drag), 0)',
          'add(m.forward_vel, drag), -0)', 'forward_vel', ZERO),
    Fault('no_drift_is_not_added', 'update_air_without_turn', '(wave) => add(',
          '(wave) => !m.stick_tilted ? mul(speed, wave(m.face_yaw)) : add(', 'vel_[xz]', ZERO),
    Fault('yaw_does_not_wrap', 'update_air_without_turn', 'short(x < 0', '(x < 0', 'slide_yaw', wrap('slide_yaw', 16)),
    Fault('axes_swapped', 'update_air_without_turn', 'along(sine), along(cosine)', 'along(cosine), along(sine)',
          'vel_x', "vel_[xz] and (slide_)?vel_[xz] have each other's values"),
    Fault('denormals_do_not_trap', 'apply_gravity', 'isDenormal(value) ? NaN : value', 'value', 'exit'),
]

MINER = [
    Fault('fall_off_by_one', 'move_willy', 'willy.y + 4', 'willy.y + 3', 'y'),
    Fault('fall_after_a_jump_off_by_one', 'move_willy', 'airborne = 6', 'airborne = 5', 'airborne',
          'only at exactly airborne = 1 and jump_counter = 17,.* that one case'),
    Fault('survives_twelve', 'move_willy', 'airborne >= 12', 'airborne > 12', 'exit', edge('airborne = 12')),
    Fault('survives_fourteen', 'move_willy', 'airborne >= 12', 'airborne >= 15', 'exit', limit('airborne', 12, 14)),
    Fault('fall_count_does_not_wrap', 'move_willy', 'byte(willy.airborne + 1)', 'willy.airborne + 1', 'airborne',
          wrap('airborne', 8)),
    Fault('jump_count_does_not_wrap', 'move_willy', 'byte(willy.jump_counter + 1)', 'willy.jump_counter + 1',
          'jump_counter', wrap('jump_counter', 8)),
    Fault('death_returns', 'move_willy', "return 'death'", "return 'return'", 'exit'),
    Fault('second_nasty_holds', 'move_willy', " || this.is('nasty2', cell)", '', 'airborne'),
    Fault('crumbled_cell_stays', 'move_willy', '=== 0 && cell < 512', '=== 0 && cell >= 1024', r'attributes\[\d+\]'),
]

FAULTS = {'sonic1': SONIC, 'sm64': MARIO, 'manic-miner': MINER}
