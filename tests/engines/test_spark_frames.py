"""Spark is one more road: a frame is fitted, labelled, checked and reported on there."""

import pytest
from roads.cases import JOBS, assert_right, make_case
from roads.roads import FrameRoad
from roads.shop import ZONE


@pytest.fixture
def road(spark_session):
    """Spark gives zoned times in its session's zone."""
    earlier = spark_session.conf.get("spark.sql.session.timeZone")
    spark_session.conf.set("spark.sql.session.timeZone", ZONE)
    yield FrameRoad(spark_session.createDataFrame, is_lazy=True)
    spark_session.conf.set("spark.sql.session.timeZone", earlier)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("job", JOBS)
def test_spark_gives_the_right_answer(road, job, seed):
    assert_right(road, make_case(job, seed))
