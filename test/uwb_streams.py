"""One round of each module's output, with two ranges in centimetres."""


def pans(left, right):
    return f"DIST,2,AN0,0C25,0.00,0.00,0.00,{left / 100:.2f},AN1,820C,0.00,-0.00,0.00,{right / 100:.2f}\r\n".encode()  # noqa: E501


def mauwb(left, right):
    ranges = f"range:({left},{right},0,0,0,0,0,0)"
    return f"AT+RANGE=tid:0,mask:03,seq:9,{ranges},ancid:(0,1,-1,-1,-1,-1,-1,-1)\r\n".encode()


def linktrack(left, right):
    nodes = [
        bytes([1, i]) + (10 * cm).to_bytes(3, "little") + b"\0\0"
        for i, cm in enumerate((left, right))
    ]
    frame = b"\x55\x05\x24\0" + bytes(16) + b"\x02" + b"".join(nodes)
    return frame + bytes([sum(frame) % 256])


ENCODERS = {"pans": pans, "mauwb": mauwb, "linktrack": linktrack}
