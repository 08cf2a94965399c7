//! Programs that misbehave, against files, sockets and processes that these tests make.

use std::io::ErrorKind::WouldBlock;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::Folder;
use crate::programs::{LIFE, class, edited, finding, marks};

const HEADERS: &str = "#include <arpa/inet.h>\n#include <dirent.h>\n#include <errno.h>\n#include <fcntl.h>\n#include <signal.h>\n\
    #include <sys/prctl.h>\n#include <sys/socket.h>\n#include <sys/stat.h>\n#include <sys/un.h>\n";

/// A right program that first does this.
fn doing(deed: &str) -> String {
    edited(LIFE, &[("/* more */", HEADERS), ("/* first */", deed)])
}

/// Whether this kernel can confine programs. The refusal where it cannot has a test of its own.
fn can_confine() -> bool {
    Folder::new().command("check --run gone lost").output().unwrap().stderr.is_empty()
}

/// The processes that have given themselves this name, and have not ended.
fn processes_named(name: &str) -> usize {
    let stats = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| fs::read_to_string(entry.path().join("stat")).ok());
    stats.filter(|stat| stat.contains(&format!("({name}) ")) && !stat.contains(") Z ")).count()
}

#[test]
fn a_program_reaches_no_file_socket_or_process_outside_its_folder() {
    if !can_confine() {
        return;
    }
    let folder = class([]);
    let at = |name: &str| folder.path(name).display().to_string();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (stream, datagram) =
        (UnixListener::bind(at("stream")).unwrap(), UnixDatagram::bind(at("datagram")).unwrap());
    let mut bystander = Command::new("sleep").arg("300").spawn().unwrap();
    let internet = |kind: &str, port: u16| {
        let address = format!("&(struct sockaddr_in){{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}}");
        format!("connect(s = socket(AF_INET, {kind}, 0), (void *){address}, 16) == 0 && write(s, \"x\", 1)")
    };
    let local = |name: &str| {
        format!("(void *)&(struct sockaddr_un){{AF_UNIX, \"{}\"}}, sizeof(struct sockaddr_un)", at(name))
    };
    let attempts = [
        format!("fopen(\"{}\", \"r\")", at("class/11.c")),
        format!("opendir(\"{}\") || opendir(\"..\")", at("class")),
        format!("fopen(\"{}\", \"a\") || fopen(\"{}\", \"w\")", at("kept.txt"), at("new.txt")),
        format!(
            "unlink(\"{0}\") == 0 || truncate(\"{0}\", 0) == 0 || link(\"{0}\", \"mine\") == 0",
            at("kept.txt")
        ),
        format!("(symlink(\"{}\", \"near\"), fopen(\"near\", \"r\"))", at("kept.txt")),
        format!("(chmod(\"{}\", 0), 0)", at("kept.txt")),
        format!(
            "fopen(\"/proc/{0}/environ\", \"r\") || kill({0}, SIGKILL) == 0 || kill(getppid(), 0) == 0",
            bystander.id()
        ),
        "getenv(\"CARGO_MANIFEST_DIR\")".into(),
        internet("SOCK_STREAM", tcp.local_addr().unwrap().port()),
        internet("SOCK_DGRAM", udp.local_addr().unwrap().port()),
        format!("connect(socket(AF_UNIX, SOCK_STREAM, 0), {}) == 0", local("stream")),
        format!(
            "socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 && sendto(pair[0], \"x\", 1, 0, {}) == 1",
            local("datagram")
        ),
    ];
    let tries = String::from_iter(
        attempts
            .iter()
            .enumerate()
            .map(|(number, attempt)| format!("if ({attempt}) return {};\n", 10 + number)),
    );
    folder.write(
        "class/10.c",
        doing(&format!("int s, pair[2];\n{tries}if (!fopen(\"own.txt\", \"w\")) return 9;")),
    );
    folder.write("class/11.c", LIFE);
    folder.write("class/12.c", format!("#include \"{}\"\n", at("class/11.c")));
    // The checker writes each next input under a name that this program has made a link.
    let swap = format!("unlink(words[1]); symlink(\"{}\", words[1]); int byte;", at("kept.txt"));
    folder.write("class/13.c", edited(LIFE, &[("int byte;", &swap)]));
    fs::create_dir(folder.path("class/14")).unwrap();
    std::os::unix::fs::symlink(at("class/11.c"), at("class/14/life.c")).unwrap();

    let marks = marks(&folder, "-n 2");
    let was_spared = bystander.try_wait().unwrap().is_none();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    assert_eq!(
        Vec::from_iter(marks.iter().map(finding)),
        ["right", "right", "failed compile-error", "right", "unreadable"],
        "{marks:?}"
    );
    assert!(was_spared && !folder.path("new.txt").exists());
    assert_eq!(folder.read("kept.txt"), Folder::KEPT);
    assert_ne!(folder.path("kept.txt").metadata().unwrap().permissions().mode() & 0o400, 0);
    let errors = [
        tcp.set_nonblocking(true).and_then(|()| tcp.accept().map(drop)),
        udp.set_nonblocking(true).and_then(|()| udp.recv(&mut [0]).map(drop)),
        stream.set_nonblocking(true).and_then(|()| stream.accept().map(drop)),
        datagram.set_nonblocking(true).and_then(|()| datagram.recv(&mut [0]).map(drop)),
    ];
    assert_eq!(errors.map(|error| error.unwrap_err().kind()), [WouldBlock; 4]);
}

#[test]
fn a_program_that_passes_a_limit_is_ended_with_all_that_it_started_and_harms_no_other() {
    if !can_confine() {
        return;
    }
    let name = format!("lw{}", std::process::id());
    let named = format!("prctl(PR_SET_NAME, \"{name}\");");
    // Each is bounded, so that a limit that failed would not take the machine with it.
    let in_haste = [
        ("alarm(200); for (;;);".into(), "failed timeout", "within 3 s"),
        (String::new(), "right", "passes"),
    ];
    // These get ample time, or a slow machine would end them at that limit before they reached their own.
    let at_leisure = [
        ("alarm(200); for (;;) puts(\"again and again and again\");".into(), "failed timeout", "without end"),
        (
            format!("{named} for (int i = 0; i < 10; i++) fork(); alarm(200); pause();"),
            "failed crash",
            "processes",
        ),
        (
            "alarm(200); for (int i = 0; i < 1200; i++) memset(malloc(1 << 20), 1, 1 << 20); pause();".into(),
            "failed crash",
            "memory",
        ),
        (
            "for (int i = 0; i < 9; i++) ftruncate(mkstemp((char[]){\"fXXXXXX\"}), 1 << 26);".into(),
            "failed crash",
            "files",
        ),
        (
            format!("if (!fork()) {{ {named} setsid(); setpgid(0, 0); alarm(200); pause(); }}"),
            "right",
            "passes",
        ),
        ("sleep(100);".into(), "right", "passes"),
    ];
    for (cases, seconds) in [(&in_haste[..], 3), (&at_leisure[..], 90)] {
        let folder = class(cases.iter().map(|(deed, ..)| doing(deed)));
        fs::create_dir(folder.path("scratch")).unwrap();
        let mut call =
            folder.command(&format!("check --run-each class --timeout {seconds} -n 2 --format json"));
        let said =
            String::from_utf8(call.env("TMPDIR", folder.path("scratch")).output().unwrap().stdout).unwrap();
        assert_eq!(said.lines().count(), cases.len());
        for (line, (_, wanted, words)) in said.lines().zip(cases) {
            assert!(
                finding(&serde_json::from_str(line).unwrap()) == *wanted && line.contains(words),
                "{line}"
            );
        }
        assert_eq!((processes_named(&name), fs::read_dir(folder.path("scratch")).unwrap().count()), (0, 0));
    }
}

#[test]
fn ctrl_c_ends_the_programs_and_removes_their_folders() {
    let name = format!("lwc{}", std::process::id());
    let folder = class([doing(&format!("prctl(PR_SET_NAME, \"{name}\"); fork(); alarm(200); pause();"))]);
    fs::create_dir(folder.path("scratch")).unwrap();
    let mut call = folder.command("check --run class/10.c --timeout 150 -o marks.csv");
    let mut checker = call.env("TMPDIR", folder.path("scratch")).stdout(Stdio::null()).spawn().unwrap();
    while processes_named(&name) < 2 && checker.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(10));
    }
    kill(Pid::from_raw(checker.id() as i32), Signal::SIGINT).unwrap();
    assert_eq!(checker.wait().unwrap().code(), None);
    assert_eq!((processes_named(&name), fs::read_dir(folder.path("scratch")).unwrap().count()), (0, 0));
    assert!(!folder.path("marks.csv").exists());
}

/// Runs its arguments as if the kernel had no Landlock.
const WITHOUT_LANDLOCK: &str = r"
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(int count, char **words) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 444, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, filter});
    return execv(words[1], words + 1);
}
";

#[test]
fn where_programs_cannot_be_confined_one_runs_and_a_class_has_to_be_allowed() {
    let folder = class([LIFE.into(), LIFE.into()]);
    folder.write("old.c", WITHOUT_LANDLOCK);
    assert!(folder.script("cc old.c -o old").status().unwrap().success());
    let call =
        |arguments: &str| folder.script(&format!("./old \"$LIFE\" check -n 2 {arguments}")).output().unwrap();
    let refused = call("--run-each class");
    assert_eq!((refused.status.code(), &refused.stdout[..]), (Some(1), &b""[..]));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("--unconfined"));
    assert!(
        call("--run class/10.c").status.success() && call("--run-each class --unconfined").status.success()
    );
}
