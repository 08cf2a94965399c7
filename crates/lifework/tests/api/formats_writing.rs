//! The exact bytes of each format, and files written whole or not at all.

use std::fs;
use std::io::Write;

use lifework::{Edges, ErrorKind, Format, Grid, Loader, OutputFile, Recorder, World};

fn written(world: &World, format: Format) -> String {
    let mut bytes = Vec::new();
    world.write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn each_format_has_its_exact_form() {
    let world: World = "#CXRLE Gen=7\n#N Blinker\nx = 3, y = 1, rule = 23/3:P5,2\n3o!".parse().unwrap();
    let json = r#"{"generation":7,"population":3,"rule":"B3/S23:P5,2","bounds":{"x":-1,"y":0,"width":3,"height":1}}"#;
    for (format, text) in [
        (Format::Text, "     \n OOO \n"),
        (Format::Bits, "00000\n01110\n"),
        (Format::Rle, "#CXRLE Pos=-1,0 Gen=7\n#N Blinker\nx = 3, y = 1, rule = B3/S23:P5,2\n3o!\n"),
        (Format::Life106, "#Life 1.06\n-1 0\n0 0\n1 0\n"),
        (Format::Json, &format!("{json}\n")),
        (Format::Csv, "generation,population,density,x,y,width,height\n7,3,0.3,-1,0,3,1\n"),
    ] {
        assert_eq!(written(&world, format), text);
    }
    assert_eq!(world.to_string(), "     \n OOO \n");
    let empty = World::random(2, 2, 0.0, 5).unwrap();
    assert!(written(&empty, Format::Json).ends_with("\"bounds\":null,\"seed\":5}\n"));
    assert!(written(&empty, Format::Csv).ends_with("\n0,0,0,,,,\n"));
}

#[test]
fn the_empty_plane_and_a_picture_of_400_bytes_read_back() {
    for format in [Format::Text, Format::Bits, Format::Rle, Format::Life106] {
        assert_eq!(written(&World::default(), format).parse::<World>().unwrap().population(), 0);
    }
    for (width, height, density) in
        [(19, 20, 0.5), (19, 20, 0.0), (399, 1, 1.0), (400, 1, 0.5), (1, 200, 0.5)]
    {
        let world = World::random(width, height, density, 1).unwrap();
        for format in [Format::Text, Format::Bits] {
            let copy = Loader::default().edges(Edges::Wrap).parse(written(&world, format)).unwrap();
            assert_eq!(copy.to_string(), world.to_string());
        }
    }
}

#[test]
fn rle_keeps_comments_as_harmless_text_and_its_lines_short() {
    let world = Loader::default().read(&b"#O caf\xe9 \x1b[2J\x9b!\no!\n#P 1 1"[..], "input").unwrap();
    assert_eq!(written(&world, Format::Rle), "#O café  [2J !\n#C P 1 1\nx = 1, y = 1, rule = B3/S23\no!\n");
    let soup = written(&World::random(300, 30, 0.2, 1).unwrap(), Format::Rle);
    assert!(soup.lines().skip(2).all(|line| line.len() <= 70 && line.ends_with(['b', 'o', '$', '!'])));
}

#[test]
fn a_row_longer_than_a_band_is_written_whole() {
    let width = (1 << 26) + 69;
    let mut world = World::new(Grid::new(width, 2, Edges::Dead).unwrap());
    let (left, right) = (-(width as i64 / 2), width as i64 / 2);
    let cells = [(left, -1), (right, -1), (left, 0), (right - 68, 0)];
    cells.iter().for_each(|&(x, y)| world.set(x, y).unwrap());
    let mut recorder = Recorder::new(Format::Packed, Vec::new());
    recorder.record(&world).unwrap();
    assert!(
        world.warnings_for(Format::Packed, false)[0]
            .hints()
            .contains(&lifework::Hint::Size(Some((width, 2))))
    );
    let loader = Loader::default().format(Format::Packed).size(width, 2);
    assert_eq!(loader.read(&recorder.finish().unwrap()[..], "copy").unwrap().live_cells().unwrap(), cells);
}

#[test]
fn a_series_has_one_csv_header() {
    let mut world: World = "OOO".parse().unwrap();
    let mut recorder = Recorder::new(Format::Csv, Vec::new());
    for _ in 0..2 {
        recorder.record(&world).unwrap();
        world.advance(1).unwrap();
    }
    let series = String::from_utf8(recorder.finish().unwrap()).unwrap();
    assert_eq!(series.lines().skip(1).collect::<Vec<_>>(), ["0,3,1,0,0,3,1", "1,3,1,1,-1,1,3"]);
}

#[test]
fn an_impossible_picture_is_refused_before_its_first_byte() {
    let world: World = "o999999999$999999999bo!".parse().unwrap();
    for format in [Format::Text, Format::Bits, Format::Packed] {
        let mut bytes = Vec::new();
        assert_eq!(world.write(format, &mut bytes).unwrap_err().kind(), ErrorKind::Unsupported);
        assert!(bytes.is_empty());
    }
    assert_eq!(world.to_string(), written(&world, Format::Summary));
}

#[test]
fn a_file_changes_only_on_commit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.RLE");
    fs::write(&path, "old").unwrap();
    let mut file = OutputFile::create(&path).unwrap();
    file.write_all(b"new").unwrap();
    assert!(file.temporary_path().unwrap().exists());
    drop(file);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    let world = World::random(9, 9, 0.5, 1).unwrap();
    world.save(&path).unwrap();
    assert_eq!(World::load(&path).unwrap().to_string(), world.to_string());
    assert_eq!(world.save(folder.path().join("world.doc")).unwrap_err().kind(), ErrorKind::InvalidArgument);
    for impossible in ["", "missing/world.rle", "missing/", "world.RLE/inside.rle"] {
        assert!(OutputFile::create(folder.path().join(impossible)).is_err(), "{impossible}");
        assert!(matches!(World::load(folder.path().join(impossible)).unwrap_err().kind(), ErrorKind::Io(_)));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(windows)]
#[test]
fn a_windows_device_is_written_directly_and_an_impossible_name_is_refused_at_once() {
    let mut file = OutputFile::create("NUL").unwrap();
    assert!(file.temporary_path().is_none());
    file.write_all(b"through").unwrap();
    file.commit().unwrap();
    let folder = tempfile::tempdir().unwrap();
    assert!(
        OutputFile::create(folder.path().join("at 12:30.rle")).unwrap_err().to_string().contains("colon")
    );
}

#[cfg(unix)]
#[test]
fn links_permissions_and_open_files_are_respected() {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, target, plain] = ["link.txt", "target.txt", "plain"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let world: World = "O".parse().unwrap();
    symlink("target.txt", &link).unwrap();
    world.save(&link).unwrap();
    let open = fs::File::create(&plain).unwrap();
    assert_eq!(mode(&target), mode(&plain));

    fs::set_permissions(&target, PermissionsExt::from_mode(0o640)).unwrap();
    world.save(&link).unwrap();
    assert!(link.is_symlink() && mode(&target) == 0o640);
    fs::set_permissions(&target, PermissionsExt::from_mode(0o444)).unwrap();
    assert!(world.save(&link).unwrap_err().to_string().contains("read-only"));

    for direct in ["/dev/null".into(), format!("/dev/fd/{}", open.as_raw_fd())] {
        let mut file = OutputFile::create(direct).unwrap();
        assert!(file.temporary_path().is_none());
        file.write_all(b"through").unwrap();
        file.commit().unwrap();
    }
    assert_eq!(fs::read_to_string(&plain).unwrap(), "through");
}

#[test]
fn no_comment_is_written_as_a_checkpoints_label() {
    for opening in ["#", "#C ", "#C  ", "#D ", "!"] {
        let world: World = format!("{opening}lifework-checkpoint 1 x\n.O\n").parse().unwrap();
        let mut rle = Vec::new();
        world.write(Format::Rle, &mut rle).unwrap();
        assert!(!String::from_utf8(rle).unwrap().contains("checkpoint"), "{opening}");
    }
}
