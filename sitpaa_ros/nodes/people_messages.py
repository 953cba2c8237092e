"""Making the tracker's messages. `messages.following` reads them."""

from typing import Any

from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import Header

from sitpaa_ros import msg
from sitpaa_ros.legs.person import Person
from sitpaa_ros.tracking.people import Bystander, People


def people_message(stamp: Header, people: People) -> msg.People:
    wearer, finding = people.wearer, people.finding
    state = msg.LegState(
        header=stamp,
        state=int(wearer.state),
        probabilities=wearer.probabilities,
        covariance=wearer.covariance,
        age=wearer.age,
        shadow=wearer.shadow,
        reason=wearer.reason,
        **_motion(wearer),
    )
    return msg.People(
        wearer=state,
        unwitnessed=people.unwitnessed,
        on_foot=people.on_foot,
        other_side=people.other_side,
        bystanders=[
            msg.Bystander(id=one.id, unseen=one.unseen, has_moved=one.has_moved, **_motion(one))
            for one in people.bystanders or ()
        ],
        circles=[number for circle in people.circles for number in circle],
        fault=finding.fault.value if finding else "",
        detail=finding.detail if finding else "",
    )


def _motion(someone: Person | Bystander) -> dict[str, Any]:
    (x, y), (vx, vy) = someone.position, someone.velocity
    return {"position": Point(x=x, y=y), "velocity": Vector3(x=vx, y=vy)}
