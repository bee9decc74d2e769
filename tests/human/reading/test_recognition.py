import pytest

from mentalbm.errors import InputError
from mentalbm.human.reading.importing import interpret
from mentalbm.human.reading.sheets import read_files
from mentalbm.jobs.steps import finish
from mentalbm.model.operations import OPERATIONS

OPENSESAME = ["response_time", "response_time_sum"]  # the first is only the last screen's
# In each, 2 + 3 took 800 ms and 7 + 8 took 1,500 ms, and every other row is to be left out.
LAYOUTS = {
    "operands": "Addend1,Addend2,RT (ms),ACC\n2,3,800,1\n7,8,1500,1\n7,8,900,0",
    "errors marked": "summand1,summand2,latency,error\n2,3,0.8,no\n7,8,1.5,no\n7,8,0.9,yes",
    "typed": "a,b,answer,rt\n2,3,5,800\n7,8,15,1500\n7,8,14,900\n7,8,,900",
    "typed beside the key": "a,b,answer,response,rt\n2,3,5,5,800\n7,8,15,15,1500\n7,8,15,1,900",
    "shown answers": "a,b,answer,rt,correct\n2,3,5,800,1\n7,8,15,1500,1\n7,8,14,900,1",
    "truth": "a,b,sum,truth,rt,correct\n2,3,5,T,800,1\n7,8,15,T,1500,1\n7,8,15,F,900,1",
    "verdicts": "equation,response,rt\n2+3=5,yes,800\n7+8=15,yes,1500\n7+8=15,no,900\n2+3=6,no,700",
    "signs": "a,op,b,rt,correct\n2,+,3,800,1\n7,+,8,1500,1\n8,/,4,900,1",
    "practised": "condition,item,rt,acc\npractice,2+3,1,1\npracticed,2+3,.8,1\nnew,7+8,1.5,1",
    "total": "subject,item,rt,correct\n1,2+3,800,1\n1,7+8,1500,1\nTotal,9+11,2300,2",
    "spelt out": "problem,rt,outcome\n2+3,800,correct\n7+8,1500,correct\n7+8,900,incorrect",
    "all true": "problem,response,rt\n2+3=5,true,800\n7+8=15,true,1500\n7+8=15,false,900",
    "capitals": "A,B,ADD_RT,ADDCORR\n2,3,800,1\n7,8,1500,1\n7,8,900,0",
    "two units": "trial,item,rt,rt_ms\n1,2+3,0.8,800\n2,7+8,1.5,1500\n3,4+4,0.1,100",
    "ranges": "age,addend1,addend2,rt,acc\n18-25,2,3,800,1\n26-35,7,8,1500,1",
    "vague time": "item,age,time,correct\n2+3,20,800,1\n7+8,20,1500,1\n7+8,20,900,0",
    "means": "Problem,Mean RT,% errors\n2+3,800,1\n7+8,1500,12",
    "unmarked": "subject,female,item,rt\n1,0,2+3,800\n1,0,7+8,1500\n2,1,2+3,800\n2,1,7+8,1500",
    "PsychoPy": (
        "intro.rt,addend1,addend2,corrAns,key.keys,key.corr,key.rt,key.started,participant,\n"
        "4.2,,,,,,,,p1,\n,2,3,f,f,1,[0.8],10.1,p1,\n,7,8,f,f,1,1.5,13.4,p1,\n,7,8,f,None,0,,17,p1,"
    ),
    "PsychoPy with practice and a rating": (
        "item,prac_loop.thisN,prac_key.rt,key.rt,key.corr,slider.rt\n"
        "2+3=5,0,3.0,3.0,1,\n2+3=5,,,0.8,1,2.5\n7+8=15,,,1.5,1,2.1"
    ),
    "PsychoPy text box": (
        "problem,key_resp.keys,key_resp.rt,key_resp.started,textbox.text\n"
        "2 + 3,return,0.8,5,5\n7 + 8,return,1.5,8.1,15\n7 + 8,return,0.9,11.2,14"
    ),
    "PsychoPy with all keys": (
        "problem,key.keys,key.rt\n2+3,['5'],[0.8]\n7+8,\"['1', '5']\",\"[1.5, 1.7]\"\n"
        "7+8,\"['1', '4']\",\"[0.9, 1.1]\""
    ),
    "OpenSesame with feedback": (
        "correct,correct_kb,problem,response_time,response_time_feedback,response_time_kb\n"
        "1,1,2 + 3 = 5,800,2100,800\n1,1,7 + 8 = 15,1500,3400,1500"
    ),
    "OpenSesame": (
        "acc,avg_rt,correct,correct_kb,correct_response,practice,problem,response_time,"
        "response_time_kb,subject_nr,subject_parity,total_correct,total_response_time\n"
        "100,700,1,1,z,yes,2 + 3,700,700,1,odd,1,700\n100,750,1,1,z,no,2 + 3,800,800,1,odd,2,1500\n"
        "100,1000,1,1,z,no,7 + 8,1500,1500,1,odd,3,3000"
    ),
    "jsPsych": (
        "rt,stimulus,response,correct_response,trial_type,time_elapsed,task\n"
        '3000,"<p>Is 1 + 1 = 2?\nPress f.</p>", ,,html-keyboard-response,3000,\n'
        "null,<p>+</p>,null,,html-keyboard-response,3500,fixation\n"
        "600,<p>2 + 3 = 5</p>,f,f,html-keyboard-response,4100,practice\n"
        "800,<p>2 + 3 = 5</p>,f,f,html-keyboard-response,4900,test\n"
        "1500,<p>7 + 8 = 15</p>,f,f,html-keyboard-response,6400,test\n"
        "900,<p>7 + 8 = 15</p>,j,f,html-keyboard-response,7300,test"
    ),
    "jsPsych buttons": (
        "stimulus,response,rt,trialtype\n2+3=5,0,800,test\n7+8=15,0,1500,test\n"
        "7+8=15,1,900,test\n2+3=6,1,700,test\n2+3=5,0,3000,practice\n2+3=5,late,900,test"
    ),
    "pictures": "item,img,rt,acc\n2+3,i/5.png,800,1\n7+8,i/15.png,1500,1\n7+8,i/9.png,900,1",
    "jsPsych typed": (
        'rt,question,response\n800,2 + 3,"{""Q0"":""5""}"\n1500,7 + 8,"{""Q0"":""15""}"\n'
        '900,7 + 8,"{""Q0"":""13""}"'
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(means, layout):
    assert means(LAYOUTS[layout]) == {(2, 3): 800, (7, 8): 1500}


@pytest.mark.parametrize(
    ("text", "flag", "labels", "first_gives"),
    [
        ("item,rt1,rt2\n2+3,800,900", "--rt", ["rt1", "rt2"], 800),
        ("item,response_time,response_time_sum\n2+3,800,900", "--rt", OPENSESAME, 800),
        ("item,speed\n2+3,800", "--rt", ["speed"], 800),
        ("item,time,latenz\n2+3,1,800\n2+3,1,900", "--rt", ["latenz", "time"], 850),
        ("a,b,operation,rt\n2,3,M,800", "--operation", list(OPERATIONS), 800),
        (
            "item,result,rt\n2+3,5,800\n2+3,6,900",
            "--response result",
            ["result was proposed for verification", "result was given by the person", "neither"],
            800,
        ),
        ("item,mean_rt\n2+3,80", "--unit", ["ms", "s"], 80),
        ("item,rt_ms\n2+3,0.8", "--unit", ["s", "ms"], 800),
        ("item,rt\n2+3,2", "--unit", ["s", "ms"], 2000),
        ("prime,probe,rt\n2+3,4+5,800", "--problem", ["prime", "probe"], 800),
        ("item,a,b,rt\n2+3,4,5,800", "--a a --b b", ["item", "a and b"], 800),
        ("item,rt,corr,acc\n2+3,800,1,0", "--correct", ["corr", "acc", "none"], 800),
        (
            "subject,student,item,rt\n1,1,2+3,800\n1,2,2+3,800",
            "--participant",
            ["subject", "student", "none"],
            800,
        ),
    ],
)
def test_ambiguity_is_a_question(preview, means, text, flag, labels, first_gives):
    unsettled = preview(text)
    question = unsettled.readings[0].question
    assert [answer.label for answer in question.candidates] == labels
    assert not unsettled.tables
    with pytest.raises(InputError, match=flag):
        unsettled.require_tables()
    assert means(text, **question.candidates[0].changes) == {(2, 3): first_gives}


def test_unknown_operand_names_are_asked_one_by_one(preview, means):
    text = "links,rechts,rt\n2,3,800"
    assert preview(text).readings[0].question.key == "a"
    assert preview(text, a="links").readings[0].question.key == "b"
    assert means(text, a="links", b="RECHTS", operation="addition") == {(2, 3): 800}


def test_marks_under_an_unknown_name_are_asked_about(preview, means):
    text = "som,rt,goed\n2+3=5,800,1\n2+3=5,900,0\n7+8=16,900,1"
    assert means(text, **preview(text).readings[0].question.candidates[0].changes) == {(2, 3): 800}


def test_a_hand_made_sheet_keeps_its_people_apart(preview):
    rows = [(who, f"2+{b},{800 + b},1") for who in ("AB", "CD", "EF") for b in (3, 4, 5)]
    unnamed = "\n".join(["Kürzel,item,rt,correct", *map(",".join, rows)])
    likely = preview(unnamed).readings[0].question.candidates[0]
    assert preview(unnamed, **likely.changes).tables[0].roster.names == ("AB", "CD", "EF")
    logged = unnamed.replace("correct", "correct,time_elapsed")  # by jsPsych, for one person
    assert preview(logged, truth="none").tables[0].people == 1
    merged = (f"{'' if n % 3 else who},{rest}" for n, (who, rest) in enumerate(rows))
    (table,) = preview("\n".join(["VP,item,rt,correct", *merged])).tables
    assert (table.people, table.n.sum()) == (3, 9)


def test_strange_correctness_is_not_taken_for_all_right(preview):
    text = "item,rt,correct\n2+3,800,1\n2+3,900,2"
    assert preview(text).readings[0].question.key == "correct"
    assert preview(text, correct="none").kept == 2


def test_a_misspelt_column_is_refused(preview):
    assert "Did you mean latency" in preview("a,b,latency\n2,3,800", rt="latncy").error


@pytest.mark.parametrize(
    ("text", "changes", "operations"),
    [
        ("a,b,rt\n2,3,800", {}, []),
        ("a,b,rt\n2,3,800", {"operation": "multiplication"}, ["multiplication"]),
        ("factor1,factor2,rt\n2,3,800", {}, ["multiplication"]),
        ("a,b,answer,rt\n2,3,6,800", {}, ["multiplication"]),
        ("problem,rt\n2+3,800\n2x3,900", {}, ["addition", "multiplication"]),
        ("problem,rt\n2+3,800\n2x3,900", {"operation": "addition"}, ["addition"]),
    ],
)
def test_operation(preview, text, changes, operations):
    assert [table.operation for table in preview(text, **changes).tables] == operations


def test_a_file_is_read_once_and_interpreted_again(save):
    path = save("a,b,rt1,rt2\n2,3,800,900", "addition.csv")
    files = finish(read_files([path]))
    path.unlink()
    first = finish(interpret(files))
    assert first.readings[0].columns == {"a": "a", "b": "b"}
    for name, time in (("rt1", 800), ("rt2", 900)):
        chosen = first.choices.changed(rt=name)
        assert finish(interpret(files, chosen)).tables[0].rt_ms == [time]
        assert finish(interpret(files, per_file={files[0]: chosen})).tables[0].rt_ms == [time]


@pytest.mark.parametrize("name", ["times_table", "candidate", "timed_problem"])
def test_a_name_that_only_looks_like_a_clocks_may_hold_the_problems(means, name):
    assert means(f"{name},rt,correct\n2 x 3,800,1\n7 x 8,1500,1") == {(2, 3): 800, (7, 8): 1500}


def test_a_numbered_item_beside_its_task_is_no_spilt_problem(preview):
    text = "item,task,links,rechts,rt\n1,addition,2,3,800\n2,addition,7,8,900"
    assert preview(text).readings[0].question.key == "a"
